"""The Tactus client, for test bots and tools. docs/python.md is the manual."""
from .client import Client, Prediction
from .library import Error, games, load, now
from .records import EntityId, Record
from .scenes import Chat, Effect, Entity, Event, Frame, Player, Scene
from .schema import Ending, Entry, Match, Schema
from .simulation import OfflineRoom, Playback

__all__ = ["Chat", "Client", "Effect", "Ending", "Entity", "EntityId", "Entry", "Error", "Event", "Frame", "Match",
           "OfflineRoom", "Playback", "Player", "Prediction", "Record", "Scene", "Schema", "games", "load", "now"]
