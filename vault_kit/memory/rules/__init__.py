"""The lint rules behind `vk memory audit`."""
