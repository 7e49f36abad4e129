import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DatasetContent",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("arrays", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("arrays", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("listed", models.BooleanField(default=True)),
                ("name", models.CharField(max_length=200)),
                ("notes", models.TextField(blank=True, max_length=20000)),
                ("share_hash", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("stage", models.CharField(max_length=40)),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts changes, for polling."
                    ),
                ),
                ("fingerprint", models.CharField(max_length=16)),
                ("versions", models.JSONField()),
                (
                    "salt",
                    models.CharField(
                        blank=True, help_text="Set for a run that shares no results.", max_length=32
                    ),
                ),
                (
                    "work_total",
                    models.FloatField(help_text="Work is measured in estimated seconds."),
                ),
                ("work_done", models.FloatField(default=0)),
                (
                    "work_computed",
                    models.FloatField(default=0, help_text="Work done, but not reused."),
                ),
                (
                    "compute_seconds",
                    models.FloatField(default=0, help_text="What the computed work really took."),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("served_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="experiments.run",
                    ),
                ),
                (
                    "rerun_of",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="reruns",
                        to="experiments.run",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Setting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(db_index=True, max_length=40)),
                ("parameters", models.JSONField()),
                ("resolved", models.JSONField(blank=True, default=dict)),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "terms",
                    models.TextField(
                        editable=False, help_text="A line name=value for each value, to search."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50, unique=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("archive", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(max_length=16)),
                ("processes", models.PositiveIntegerField()),
                (
                    "only_run",
                    models.BigIntegerField(blank=True, help_text="Set by `mipt run`.", null=True),
                ),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="experiments.run",
                    ),
                ),
                ("arrays", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "summaries",
            },
        ),
        migrations.CreateModel(
            name="Dataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "options",
                    models.JSONField(
                        default=dict, help_text="The reading options that were given."
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("kind", models.CharField(blank=True, max_length=10)),
                ("error", models.TextField(blank=True)),
                ("facts", models.JSONField(default=dict, help_text="What the reader understood.")),
                (
                    "sample",
                    models.BinaryField(
                        default=b"", help_text="An NPZ file with what the preview draws."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "content",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to="experiments.datasetcontent",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        help_text="The run that reads it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="experiments.run",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to="experiments.upload",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="run",
            name="setting",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="runs",
                to="experiments.setting",
            ),
        ),
        migrations.CreateModel(
            name="SettingDataset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="experiments.dataset"
                    ),
                ),
                (
                    "setting",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="experiments.setting"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="setting",
            name="datasets",
            field=models.ManyToManyField(
                related_name="settings",
                through="experiments.SettingDataset",
                to="experiments.dataset",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="tags",
            field=models.ManyToManyField(blank=True, related_name="runs", to="experiments.tag"),
        ),
        migrations.CreateModel(
            name="WorkUnit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stage", models.CharField(max_length=40)),
                ("key", models.CharField(blank=True, max_length=64)),
                ("inputs", models.JSONField(blank=True, default=dict)),
                ("place", models.JSONField(blank=True, null=True)),
                ("estimated_seconds", models.FloatField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("token", models.UUIDField(blank=True, editable=False, null=True)),
                ("worker", models.CharField(blank=True, max_length=200)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("lease_ends_at", models.DateTimeField(blank=True, null=True)),
                (
                    "seconds",
                    models.FloatField(
                        blank=True, help_text="Empty if the result was reused.", null=True
                    ),
                ),
                ("traceback", models.TextField(blank=True)),
                (
                    "result",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="units",
                        to="experiments.result",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="experiments.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedPreset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(max_length=60)),
                ("title", models.CharField(max_length=200)),
                ("kind", models.CharField(max_length=40)),
                ("values", models.JSONField()),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="presets",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["title"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("kind"), models.F("name"), name="preset_named_once"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="settingdataset",
            constraint=models.UniqueConstraint(
                models.F("setting"), models.F("dataset"), name="dataset_used_once"
            ),
        ),
        migrations.AddIndex(
            model_name="workunit",
            index=models.Index(fields=["run", "state", "id"], name="experiments_run_id_2e6836_idx"),
        ),
        migrations.AddIndex(
            model_name="workunit",
            index=models.Index(fields=["lease_ends_at"], name="experiments_lease_e_d07bfd_idx"),
        ),
    ]
