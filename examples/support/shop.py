"""The shop's orders. They are in a file, so a cancellation outlives the process that made it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from pydantic import BaseModel
from pydantic_ai import ToolFailed

from factbound.guard import tool


class Order(BaseModel):
    order_id: str
    item: str
    total_usd: float
    status: str


ORDERS = [
    Order(order_id="A-1041", item="desk lamp", total_usd=45.50, status="processing"),
    Order(order_id="A-1057", item="rain jacket", total_usd=129.00, status="shipped"),
    Order(order_id="A-1063", item="coffee grinder", total_usd=74.25, status="processing"),
    Order(order_id="A-1078", item="yoga mat", total_usd=32.90, status="shipped"),
    Order(order_id="A-1086", item="wool blanket", total_usd=88.00, status="processing"),
    Order(order_id="A-1092", item="bike pump", total_usd=27.75, status="shipped"),
]


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(os.environ.get("SUPPORT_DATABASE", "support.db"))) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS cancellations (order_id)")
        yield database


def cancellations() -> list[str]:
    """Every cancellation that was carried out. A repeated one is listed again, and refunded again."""
    with _database() as database:
        return [order_id for (order_id,) in database.execute("SELECT order_id FROM cancellations")]


def _order(order_id: str) -> Order:
    order = next((order for order in ORDERS if order.order_id == order_id), None)
    if order is None:
        raise ToolFailed(f"There is no order {order_id}.")
    return order.model_copy(update={"status": "cancelled"}) if order_id in cancellations() else order


@tool
def find_order(order_id: str) -> Order:
    """Look an order up by its id."""
    return _order(order_id)


@tool(effects=True)
def cancel_order(order_id: str) -> Order:
    """Cancel an order that has not shipped, and refund it."""
    if _order(order_id).status == "shipped":
        raise ToolFailed(f"Order {order_id} has shipped and cannot be cancelled.")
    with _database() as database:
        database.execute("INSERT INTO cancellations VALUES (?)", (order_id,))
    return _order(order_id)
