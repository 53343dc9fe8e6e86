"""From topic templates and meetings to Quarto source, one slide at a time."""
