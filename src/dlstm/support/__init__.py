"""What every other part needs: errors, files, paths, params and the stage runner."""
