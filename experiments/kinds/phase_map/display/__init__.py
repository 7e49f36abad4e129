"""Tables, figures and pages. Nothing here is part of the fingerprint."""
