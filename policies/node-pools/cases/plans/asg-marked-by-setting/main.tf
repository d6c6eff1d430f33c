resource "aws_autoscaling_group" "reverted" {
  name                = "reverted"
  desired_capacity    = 2
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }
}

resource "aws_autoscaling_group" "deaf" {
  name                = "deaf"
  desired_capacity    = 2
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  lifecycle {
    ignore_changes = all
  }
}
