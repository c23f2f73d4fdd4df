"""Bytes and text, whatever they are about."""
