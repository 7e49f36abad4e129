from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth

from mipt_site.accounts.models import MAX_LABEL_LENGTH, User

PASSWORD_RULE = f"At least {settings.MIN_PASSWORD_LENGTH} characters, and not a common one."


class Plain(forms.BaseForm):
    """Django's account forms, in fewer words."""

    # A field's label and help.
    wording = {
        "username": ("Name", ""),
        "old_password": ("Current password", ""),
        "password1": ("Password", PASSWORD_RULE),
        "password2": ("Password again", ""),
        "new_password1": ("New password", PASSWORD_RULE),
        "new_password2": ("New password again", ""),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name in self.wording.keys() & self.fields.keys():
            self.fields[name].label, self.fields[name].help_text = self.wording[name]


class SignInForm(Plain, auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. Capitals count in both.",
    }


class JoinForm(Plain, auth.UserCreationForm):
    wording = Plain.wording | {"username": ("Name", "Shown beside your runs. No spaces.")}

    class Meta(auth.UserCreationForm.Meta):
        model = User


class NewPasswordForm(Plain, auth.SetPasswordForm):
    def save(self, commit: bool = True) -> Any:
        # Saving the whole row could undo a deactivation that came while the password was hashed.
        user = super().save(commit=False)
        user.save(update_fields=["password"])
        return user


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["old_password"].widget.attrs["autofocus"]


class InvitationForm(forms.Form):
    label = forms.CharField(max_length=MAX_LABEL_LENGTH, required=False)
    administrator = forms.BooleanField(required=False)


class TokenForm(forms.Form):
    label = forms.CharField(max_length=MAX_LABEL_LENGTH)
