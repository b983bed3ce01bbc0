"""The Compare page: `page` lays out its sections."""
