"""The semantic graph of Liang and Liu (2011), and its parts."""
