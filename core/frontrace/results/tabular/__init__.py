"""An archive's runs, set out in rows."""
