"""What every other part needs: errors, params, arrays, exact arithmetic and safe writing."""
