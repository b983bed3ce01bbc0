"""The release number, which every score signature and stored run carries."""

VERSION = "2.0.0"
