"""What people add to a run: its name, tags and notes, and a read-only link."""

from django import forms
from django.db import transaction

from experiments.lifecycle.control import change
from experiments.models import Run, Tag
from experiments.models.runs import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, MAX_TAG_LENGTH
from experiments.tokens import new_token

MAX_TAGS = 30


class AnnotationForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    tags = forms.CharField(required=False, max_length=2_000, help_text="Separated by commas.")
    notes = forms.CharField(required=False, max_length=MAX_NOTES_LENGTH, widget=forms.Textarea)

    def clean_tags(self) -> set[str]:
        tags = {" ".join(tag.split()) for tag in self.cleaned_data["tags"].split(",")} - {""}
        if len(tags) > MAX_TAGS or any(len(tag) > MAX_TAG_LENGTH for tag in tags):
            raise forms.ValidationError(
                f"A run takes up to {MAX_TAGS} tags of up to {MAX_TAG_LENGTH} characters."
            )
        return tags


def annotations_of(run: Run) -> dict[str, str]:
    tags = ", ".join(tag.name for tag in run.tags.all())
    return {"name": run.name, "tags": tags, "notes": run.notes}


@transaction.atomic
def annotate(run: Run, name: str, tags: set[str], notes: str) -> None:
    if change(run.pk, name=name, notes=notes):
        run.tags.set([Tag.objects.get_or_create(name=tag)[0] for tag in sorted(tags)])


def share(run: Run) -> str:
    """A new token, which replaces any earlier one."""
    token, token_hash = new_token()
    change(run.pk, share_hash=token_hash)
    return token


def unshare(run: Run) -> None:
    change(run.pk, share_hash="")
