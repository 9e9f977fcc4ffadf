"""The term HMMs of Sawada and Oda (2022)."""
