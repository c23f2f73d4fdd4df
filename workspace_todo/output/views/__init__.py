"""The answers to questions, each put together once for every front end. A view holds values, and can show them."""
