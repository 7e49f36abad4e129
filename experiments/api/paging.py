from typing import Any

from django.db.models import QuerySet
from pydantic import BaseModel, Field

MAX_PAGE_LENGTH = 500


class Paging(BaseModel):
    limit: int = Field(100, ge=1, le=MAX_PAGE_LENGTH)
    offset: int = Field(0, ge=0, le=10**9)

    def cut(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows[self.offset : self.offset + self.limit]
