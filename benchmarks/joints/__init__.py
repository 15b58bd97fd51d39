"""The accuracy and the speed of joints, beside PyBullet and MuJoCo."""
