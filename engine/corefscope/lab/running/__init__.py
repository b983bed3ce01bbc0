"""Running the lab: training and measuring whatever a study still lacks."""
