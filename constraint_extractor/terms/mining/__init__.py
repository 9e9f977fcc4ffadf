"""Mining a glossary with no labels: count phrases, follow their links, and rank them."""
