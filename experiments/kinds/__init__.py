"""A package for each kind of experiment; docs/development.md says how to add one."""
