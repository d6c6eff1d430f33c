resource "aws_autoscaling_group" "untagged" {
  name                = "untagged"
  desired_capacity    = 2
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }
}

resource "aws_autoscaling_group" "omitted" {
  name                = "omitted"
  min_size            = 1
  max_size            = 12
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "ignored" {
  name                = "ignored"
  desired_capacity    = 2
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }

  lifecycle {
    ignore_changes = [desired_capacity]
  }
}

resource "aws_autoscaling_group" "zero" {
  name                = "zero"
  desired_capacity    = 0
  min_size            = 2
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  tag {
    key                 = "k8s.io/cluster-autoscaler/enabled"
    value               = "true"
    propagate_at_launch = false
  }

  lifecycle {
    ignore_changes = [desired_capacity]
  }
}
