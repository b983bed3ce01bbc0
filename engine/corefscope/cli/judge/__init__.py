"""The commands that work with people's judgements: tags, notes and agreement."""
