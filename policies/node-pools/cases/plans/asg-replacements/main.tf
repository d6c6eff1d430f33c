resource "aws_autoscaling_group" "hooked" {
  name                = "hooked"
  desired_capacity    = 6
  min_size            = 1
  max_size            = 9
  vpc_zone_identifier = ["subnet-0a11"]

  launch_template {
    id      = "lt-0a11"
    version = "$Latest"
  }

  initial_lifecycle_hook {
    name                 = "drain"
    lifecycle_transition = "autoscaling:EC2_INSTANCE_TERMINATING"
  }

  dynamic "tag" {
    for_each = ["enabled", "falcon"]

    content {
      key                 = "k8s.io/cluster-autoscaler/${tag.value}"
      value               = "true"
      propagate_at_launch = false
    }
  }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [desired_capacity]
  }
}

resource "aws_autoscaling_group" "outside" {
  name                = "outside"
  desired_capacity    = 1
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
}
