"""Tactics: functions that prove a goal by calling the kernel. A fault in one can only make a proof fail."""
