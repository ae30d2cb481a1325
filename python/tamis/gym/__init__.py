"""Arenas as Gymnasium environments. Importing `tamis` registers "tamis/Arena-v0"."""

from .env import ArenaEnv, ArenaVectorEnv

__all__ = ["ArenaEnv", "ArenaVectorEnv"]
