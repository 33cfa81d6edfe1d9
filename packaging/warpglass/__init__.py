"""warpglass is a program, and this package only starts it."""
