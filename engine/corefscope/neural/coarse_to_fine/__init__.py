"""The detector and the linker. `network` shows the forward pass."""
