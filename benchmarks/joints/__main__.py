"""The benchmarks of joints alone."""

from benchmarks.joints import accuracy, speed

speed.main()
accuracy.main()
