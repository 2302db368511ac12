"""Pictures of attainment: described once, then drawn on screen or saved as figures."""
