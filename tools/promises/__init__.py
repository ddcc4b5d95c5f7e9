"""What sinew has promised to keep, gathered as facts and compared with a baseline. See docs/compatibility.md."""
