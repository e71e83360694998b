"""The order bot: a customer's chat becomes confirmed orders in the database."""
