"""How runs are launched, worked and ended. The database is the only truth.

Every transaction that changes a unit's state first locks that unit's run.
"""
