"""Challenge sets: GAP, Counter-GAP and WinoBias, each scored by its own measures."""
