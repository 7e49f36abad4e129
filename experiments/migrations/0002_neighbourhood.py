"""Earlier graph studies compared no neighbourhoods. Saying so lets a rerun repeat them."""

from typing import Any

from django.db import migrations


def state_neighbourhood(apps: Any, schema_editor: Any) -> None:
    settings = apps.get_model("experiments", "Setting").objects
    for setting in settings.using(schema_editor.connection.alias).filter(kind="graph-study"):
        if setting.parameters["encoding"] == "balanced":
            setting.parameters["neighbourhood"] = 0
            setting.terms += "neighbourhood=0\n"
            setting.save(update_fields=["parameters", "terms"])


class Migration(migrations.Migration):
    dependencies = [("experiments", "0001_initial")]
    operations = [migrations.RunPython(state_neighbourhood)]
