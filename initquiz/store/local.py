"""Named values that hold on this machine alone."""

import json
from typing import Any

from sqlalchemy import delete, insert, select

from initquiz.store.database import Transaction
from initquiz.store.schema import local


def get(tx: Transaction, name: str) -> Any:
    return json.loads(tx.scalar(select(local.c.value).where(local.c.name == name)) or "null")


def put(tx: Transaction, name: str, value: object) -> None:
    """Store anything that JSON can hold. None removes the name."""
    tx.execute(delete(local).where(local.c.name == name))
    if value is not None:
        tx.execute(insert(local).values(name=name, value=json.dumps(value)))
