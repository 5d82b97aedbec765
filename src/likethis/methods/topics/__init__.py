"""The hybrid topic model of Liang, Liu, Chen and Jiang (2018), and its parts."""
