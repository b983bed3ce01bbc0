"""The release number, which every score signature and stored run carries."""

VERSION = "1.0.0"
