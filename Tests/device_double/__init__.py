"""A test double of usbmuxd and of the services of the devices behind it."""
