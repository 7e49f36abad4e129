from django.conf import settings
from django.db import models


class DatasetContent(models.Model):
    """A `kernels.datasets.Dataset` as an NPZ file, named by its digest. It never changes."""

    digest = models.CharField(max_length=64, primary_key=True)
    arrays = models.BinaryField()

    def __str__(self) -> str:
        return self.digest[:12]


class Dataset(models.Model):
    name = models.CharField(max_length=100, unique=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="datasets")
    content = models.ForeignKey(DatasetContent, models.PROTECT, related_name="datasets")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
