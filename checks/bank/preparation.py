"""Questions."""

from checks.bank.topic import Topic

topic = Topic("")
