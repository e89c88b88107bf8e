"""What text does a file hold? One module for each family of formats."""
