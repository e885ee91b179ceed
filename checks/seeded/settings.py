"""Where the stories take place.

Homework that is already out draws from this list, so nothing in it may change, nor be added.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Measure:
    """A column of numbers. In an f-string it is the column's name."""

    column: str
    words: str
    one: str  # its unit, in the singular
    low: float
    high: float
    decimals: int = 0
    plural: str = ""

    def __str__(self) -> str:
        return self.column

    @property
    def unit(self) -> str:
        return self.plural or f"{self.one}s"

    @property
    def label(self) -> str:
        return f"{self.words[0].upper()}{self.words[1:]} ({self.unit})"

    def amount(self, value: float) -> str:
        return f"{value:g} ".replace("-", "−") + (self.one if value == 1 else self.unit)

    def rounded(self, values: Any) -> Any:
        """As it would be written down. Whole numbers come as integers."""
        found = np.round(values, self.decimals) + 0.0
        found = found if self.decimals else found.astype(np.int64)
        return found if found.ndim else found.item()


@dataclass(frozen=True)
class Setting:
    """`x` and `y` come in several units. `signs` say which way `x` and `z` move `y`."""

    row: str
    rows: str
    opening: str
    x: Sequence[Measure]
    z: Measure
    y: Sequence[Measure]
    signs: tuple[int, int]
    group: str
    levels: tuple[str, str, str]


def _money(column: str, words: str, low: float, high: float) -> list[Measure]:
    return [Measure(column, words, unit, low, high) for unit in ("euro", "dollar", "pound")]


def _distance(words: str, low: float, high: float, decimals: int) -> list[Measure]:
    return [
        Measure("km", words, "kilometre", low, high, decimals),
        Measure("miles", words, "mile", round(low / 1.6), round(high / 1.6), decimals),
    ]


def _heat(words: str, low: float, high: float) -> list[Measure]:
    return [
        Measure("celsius", words, "°C", low, high, 1, "°C"),
        Measure("fahrenheit", words, "°F", 32 + 1.8 * low, 32 + 1.8 * high, 0, "°F"),
    ]


SETTINGS = (
    Setting(
        *("flat", "flats", "A letting agent wants to predict what a flat rents for."),
        [
            Measure("area", "floor area", "square metre", 30, 120),
            Measure("sq_ft", "floor area", "square foot", 320, 1300, 0, "square feet"),
        ],
        Measure("walk", "walk to the station", "minute", 2, 30),
        _money("rent", "monthly rent", 500, 2100),
        *((1, -1), "district", ("Harbour", "Hillside", "Market")),
    ),
    Setting(
        *("delivery", "deliveries", "A courier firm wants to predict how long a delivery takes."),
        _distance("distance", 3, 26, 1),
        Measure("load", "load", "kilogram", 2, 40),
        [Measure("minutes", "delivery time", "minute", 15, 105, 1)],
        *((1, 1), "depot", ("Airport", "Docks", "Riverside")),
    ),
    Setting(
        *("day", "days", "A beach kiosk wants to predict how much ice cream it will sell."),
        _heat("temperature at noon", 15, 35),
        Measure("wind", "wind speed", "knot", 2, 25),
        [
            Measure("cones", "quantity sold", "cone", 80, 460),
            *_money("takings", "sum taken", 250, 1400),
        ],
        *((1, -1), "pitch", ("Dunes", "Pier", "Promenade")),
    ),
    Setting(
        *("car", "cars", "A dealer wants to predict what a used car sells for."),
        [
            Measure("age", "age", "year", 1, 12, 1),
            Measure("months_old", "age", "month", 12, 144),
        ],
        Measure("power", "engine power", "kilowatt", 50, 140),
        _money("price", "price", 4000, 24000),
        *((-1, 1), "body", ("Estate", "Hatchback", "Saloon")),
    ),
    Setting(
        *("plot", "plots", "A farm wants to predict the potato harvest of a plot."),
        [
            Measure("rain_cm", "summer rainfall", "centimetre", 15, 50, 1),
            Measure("rain_in", "summer rainfall", "inch", 6, 20, 1, "inches"),
        ],
        Measure("compost", "compost spread", "sack", 2, 20),
        [Measure("harvest", "harvest", "kilogram", 180, 620)],
        *((1, 1), "soil", ("Clay", "Loam", "Sand")),
    ),
    Setting(
        *("week", "weeks", "A school wants to predict what it will spend on heating."),
        _heat("mean temperature outside", 1, 16),
        Measure("open_hours", "time open", "hour", 35, 70),
        _money("bill", "heating bill", 300, 1500),
        *((-1, 1), "building", ("Annexe", "Gym", "Library")),
    ),
    Setting(
        *("tree", "trees", "A forester wants to predict the height of a tree without climbing it."),
        [
            Measure("trunk", "trunk width", "inch", 6, 24, 1, "inches"),
            Measure("girth", "trunk girth", "inch", 19, 75, 0, "inches"),
        ],
        Measure("gap", "gap to the next tree", "yard", 2, 9, 1),
        [Measure("height", "height", "foot", 30, 115, 1, "feet")],
        *((1, -1), "species", ("Beech", "Larch", "Spruce")),
    ),
    Setting(
        *("repair", "repairs", "A bicycle workshop wants to predict what a repair will cost."),
        [
            Measure("labour", "working time", "minute", 20, 180),
            Measure("hours", "working time", "hour", 0.5, 3, 2),
        ],
        Measure("bike_age", "age of the bicycle", "year", 1, 15),
        _money("cost", "cost", 40, 280),
        *((1, 1), "bicycle", ("Cargo", "Folding", "Racing")),
    ),
    Setting(
        *(
            "phone",
            "phones",
            "A repair shop wants to predict how long a used phone's charge lasts.",
        ),
        [
            Measure("months", "time in use", "month", 2, 48),
            Measure("years", "time in use", "year", 0.5, 4, 1),
        ],
        Measure("apps", "software installed", "app", 20, 90),
        [Measure("battery", "battery life", "minute", 300, 900)],
        *((-1, -1), "size_class", ("Compact", "Large", "Standard")),
    ),
    Setting(
        *("walk", "walks", "A walking club wants to predict how long a hill walk takes."),
        _distance("length of the route", 6, 24, 1),
        Measure("party", "size of the party", "walker", 3, 20),
        [Measure("duration", "duration", "minute", 110, 470)],
        *((1, 1), "ground", ("Forest", "Moor", "Ridge")),
    ),
    Setting(
        *("concert", "concerts", "A town hall wants to predict the audience at a concert."),
        _money("ticket", "ticket price", 8, 40),
        Measure("posters", "publicity", "poster", 10, 80),
        [Measure("audience", "audience", "listener", 120, 640)],
        *((-1, 1), "music", ("Choral", "Folk", "Jazz")),
    ),
    Setting(
        *(
            "roof",
            "roofs",
            "An installer wants to predict what the solar panels on a roof produce.",
        ),
        [
            Measure("panels", "size of the array", "panel", 6, 28),
            Measure("panel_area", "panel area", "square metre", 10, 50, 1),
        ],
        Measure("shade", "daily time in shade", "minute", 10, 120),
        [Measure("energy", "monthly output", "kilowatt-hour", 180, 980)],
        *((1, -1), "facing", ("East", "South", "West")),
    ),
)
