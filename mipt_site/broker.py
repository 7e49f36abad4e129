"""Kombu's file-system transport, made prompt and safe for several processes."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

LONGEST_WAIT_SECONDS = 0.05


class Channel(filesystem.Channel):
    # Celery sends straight to the queue, so no routing table is written, or raced for.
    supports_fanout = False

    def _put(self, queue: str, payload: dict[str, Any], **_: Any) -> None:
        """Write, then rename: a reader never meets half a message."""
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str) -> dict[str, Any]:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                text = path.read_text()
                path.unlink()
                return loads(text)
            except (FileNotFoundError, ValueError):  # taken by another worker, or cut by a crash
                continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:
        """The worker acknowledges finished tasks only between these waits."""
        super().drain_events(connection, min(timeout or 1, LONGEST_WAIT_SECONDS))
