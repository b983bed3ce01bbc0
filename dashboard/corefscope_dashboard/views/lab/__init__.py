"""The Detector and linker page: `page` lays out its sections."""
