"""The Data page: `page` lays out its sections."""
