from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    pass


class SignInLink(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="sign_in_links")
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"sign-in link of {self.user}"
