"""The stages that only ``Simple`` has."""
