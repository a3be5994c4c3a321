"""Answers for one model or many: fixed points, free energy, phase diagrams and the atlas."""
