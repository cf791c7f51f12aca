"""What every other part needs, and that imports none: errors, safe writing, arrays, devices and exact arithmetic."""
