"""The Detector and linker page."""
